"""Two searches of a graph. SciPy has both, but importing them takes longer than most runs."""

from collections.abc import Iterator, Sequence


def matching(options: Sequence[Sequence[int]]) -> list[int | None]:
    """One of its options for as many choosers as can have one, with none chosen twice."""
    chosen: list[int | None] = [None] * len(options)
    holder: dict[int, int] = {}
    exhausted: set[int] = set()  # what a search has failed in will never make room
    for chooser in range(len(options)):
        wanted_by: dict[int, int] = {}
        free, queue = None, [chooser]
        for asker in queue:
            fresh = [o for o in options[asker] if o not in wanted_by and o not in exhausted]
            wanted_by |= dict.fromkeys(fresh, asker)
            if (free := next((each for each in fresh if each not in holder), None)) is not None:
                break
            queue += [holder[each] for each in fresh]
        else:
            exhausted.update(wanted_by)
        while free is not None:
            asker = holder[free] = wanted_by[free]
            chosen[asker], free = free, chosen[asker]
    return chosen


def strong_components(needs: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """The sets of vertices that all need each other, each after those that it needs (Tarjan)."""
    done = len(needs) + 1
    lowest = [0] * len(needs)  # the lowest height in `open_` that each is known to reach
    open_: list[int] = []
    for root in range(len(needs)):
        path = [(root, iter(needs[root]), 0)] if not lowest[root] else []
        while path:
            vertex, onward, below = path[-1]
            if not lowest[vertex]:
                open_.append(vertex)
                lowest[vertex] = len(open_)
            for other in onward:
                if not lowest[other]:
                    path.append((other, iter(needs[other]), len(open_)))
                    break
                lowest[vertex] = min(lowest[vertex], lowest[other])
            else:
                path.pop()
                if lowest[vertex] > below:
                    component, open_[below:] = open_[below:], []
                    for each in component:
                        lowest[each] = done
                    yield component
                else:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[vertex])
