"""A linkage of pinned links, springs and torques, as Exudyn's planar rigid bodies."""

import time

import exudyn
from exudyn import itemInterface as items

from linkwork.model.mass import mass_properties


def simulate(motion, steps, solver):
    """Where each moving point ends up, and the processor time, for a motion in metres.

    It starts with the motion's own velocities, and lasts as long. `solver` is Exudyn's name.
    """
    document, container = motion.document, exudyn.SystemContainer()
    begun = time.process_time()
    system = container.AddSystem()
    ground = system.AddObject(items.ObjectGround())

    def marker(body, at):
        place = [at.real, at.imag, 0]
        return system.AddMarker(items.MarkerBodyPosition(bodyNumber=body, localPosition=place))

    pins = {n: marker(ground, document.at(n)) for n, p in document.points.items() if p.anchor}
    bodies = {}
    for name, link in document.links.items():
        mass, centre, inertia = mass_properties(document, name)
        first, second = link.points[:2]
        near, far = (complex(*motion.velocity(point)[0]) for point in (first, second))
        omega = ((far - near) / (document.at(second) - document.at(first))).imag
        velocity = near + 1j * omega * (centre - document.at(first))
        node = items.NodeRigidBody2D(
            referenceCoordinates=[centre.real, centre.imag, 0],
            initialVelocities=[velocity.real, velocity.imag, omega],
        )
        bodies[name] = body = system.AddObject(
            items.ObjectRigidBody2D(
                nodeNumber=system.AddNode(node), physicsMass=mass, physicsInertia=inertia
            )
        )
        if any(document.gravity):
            weight = [mass * each for each in (*document.gravity, 0)]
            system.AddLoad(items.LoadForceVector(markerNumber=marker(body, 0j), loadVector=weight))
        for point in link.points:
            own = marker(body, document.at(point) - centre)
            if point in pins:
                system.AddObject(items.ObjectJointRevolute2D(markerNumbers=[pins[point], own]))
            pins.setdefault(point, own)
    for spring in document.springs:
        system.AddObject(
            items.ObjectConnectorSpringDamper(
                markerNumbers=[pins[end] for end in spring.between],
                referenceLength=spring.free_length,
                stiffness=spring.stiffness,
                damping=spring.damping,
            )
        )
    for load in document.loads:
        on = system.AddMarker(items.MarkerBodyRigid(bodyNumber=bodies[load.link]))
        system.AddLoad(items.LoadTorqueVector(markerNumber=on, loadVector=[0, 0, load.value]))
    system.Assemble()

    settings = exudyn.SimulationSettings()
    settings.solutionSettings.writeSolutionToFile = False
    integration = settings.timeIntegration
    integration.endTime, integration.numberOfSteps = motion.times[-1], steps
    integration.verboseMode = 0
    integration.newton.useModifiedNewton = True
    integration.generalizedAlpha.spectralRadius = 0.95
    settings.linearSolverType = exudyn.LinearSolverType.EigenSparse
    exudyn.SolveDynamic(system, settings, getattr(exudyn.DynamicSolverType, solver))
    seconds = time.process_time() - begun
    position = exudyn.OutputVariableType.Position
    ends = {name: complex(*system.GetMarkerOutput(pin, position)[:2]) for name, pin in pins.items()}
    return ends, seconds
