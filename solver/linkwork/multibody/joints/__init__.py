"""One module for each kind of joint, whose `constrain` adds its equations to a draft."""

from linkwork.multibody.joints import actuators, gears, motors, point_masses, road, sliders, stops

JOINTS = (
    sliders.constrain,
    stops.constrain,
    gears.constrain,
    motors.constrain,
    actuators.constrain,
    road.constrain,
    point_masses.constrain,
)
