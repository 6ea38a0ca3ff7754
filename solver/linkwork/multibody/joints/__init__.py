"""One module for each kind of joint, whose `constrain` adds its equations to a draft."""

from linkwork.multibody.joints import (
    actuators,
    cams,
    gears,
    genevas,
    motors,
    point_masses,
    racks,
    road,
    sliders,
    splines,
    stops,
)

JOINTS = (
    sliders.constrain,
    splines.constrain,
    stops.constrain,
    gears.constrain,
    genevas.constrain,
    racks.constrain,
    cams.constrain,
    motors.constrain,
    actuators.constrain,
    road.constrain,
    point_masses.constrain,
)
