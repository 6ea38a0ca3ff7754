"""The sizes past which input is refused, before any memory is taken for it."""

from linkwork.errors import LinkworkError

FILE_BYTES = 64_000_000
FILE_ENTRIES = 4_000_000  # numbers and names in one document
PARTS = 20_000
IMPORTED = 1_000  # parts from PMKS+ or MotionGen
IMPORTED_RAMS = 30  # each takes a solve, to find its stroke
ADDRESS_CHARACTERS = 500_000  # of a PMKS+ address or file
GROUP_LINKS = 200  # that must be solved together, as must all that move freely
COPIES = 24  # of some parts, on one crank
STEPS = 10_000_000
FREE_STEPS = 200_000  # of the integrator, in one free motion
FREE_COORDINATES = 1_000  # in one free motion: one for each link, and two for each loose point
VALUES = 200_000_000  # in one result: rows times columns
MAGNITUDE = 1e15  # of any number in a document
MASSES = 1_000  # in a vibration model, where one that pitches counts twice
SPRINGS = 5_000  # in a vibration model
SIGNALS = 1_000  # in one run: one for each frequency of force, and each mass with pulses
RUN_UP_TURNS = 50_000  # of an unbalanced rotor, at its full speed
ROAD_SAMPLES = 1_000_000
TARGET_PLACES = 100_000  # of a wanted path
TABLE_ROWS = 100_000  # also of all the measured segments of a program
SEGMENTS = 1_000  # of a program
PROGRAM_ROWS = 10_000  # of a measured segment
CURVE_PLACES = 1_000  # that a spline slot passes through
TEETH = 1_000
DESIGNS = 1_000_000  # in one sweep or Monte Carlo run
OPTIMA = 1_000  # on one trade-off curve
VARIED = 50  # parameters in one study
MEASURES = 500  # in one document
FORMULA_CHARACTERS = 2_000
FORMULA_DEPTH = 60  # operations within operations, with those of the measures that it names
FRAMES = 100_000  # in one export
KIT_LINKS = 100  # in one stack
KIT_HOLES = 500  # with a pin in them, where a slider counts as one
HOLES = 2_000  # in one part to make
ALL_HOLES = 100_000  # in all the parts to make
SOLID_CORNERS = 1_000_000  # in the outlines of all the parts to print
PARTS_LIST_ROWS = 5_000_000
CROSSINGS = 20_000  # of one link's outline with itself
KIT_CROSSINGS = 1_000  # the same, in a kit
PICTURE_SIDE = 16_000  # pixels
PICTURE_PIXELS = 64_000_000
VIDEO_SIDE = 8192  # this and the next are the most that H.264 players take
VIDEO_PIXELS = 8192 * 4320
BACKGROUND_BYTES = 32_000_000  # a third more in the file, which must stay within FILE_BYTES


def require_at_most(count: float, limit: int, what: str) -> None:
    """Refuse a count above its limit. `what` is a plural noun, such as "steps"."""
    if not count <= limit:
        raise LinkworkError(f"{count:,.0f} {what} are more than the limit of {limit:,}: use fewer.")
