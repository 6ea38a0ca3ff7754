import pytest
from pytest import approx

import linkwork
from linkwork import LinkworkError, load_force, load_ground

G = 9.80665
VALUES = 0.0, 0.1, -0.25, 0.05
PEER = """PEER NGA STRONG MOTION DATABASE RECORD
Nowhere, 1/1/2000, Some Station, 90
ACCELERATION TIME SERIES IN UNITS OF G
NPTS=    4, DT=   .0200 SEC
   .0000000E+00   .1000000E+00-.2500000E+00
   .5000000E-01
"""
ALIKE = {
    "peer": PEER,
    "older peer": PEER.replace("NPTS=    4, DT=   .0200 SEC", "   4   0.0200   NPTS, DT"),
    "plain": "time [s],acceleration [g]\n0,0\n0.02,0.1\n0.04,-0.25\n0.06,0.05\n",
    "german": "Zeit (ms);a_g (g)\r\n0;0\r\n20;0,1\r\n40;-0,25\r\n60;0,05\r\n",
    "si, late": "accel_m/s2\tt\n0\t5\n0.980665\t5.02\n-2.4516625\t5.04\n0.4903325\t5.06\n",
    "gal": "t,v [cm/s],Acc (gal)\n0,1,0\n0.02,1,98.0665\n0.04,1,-245.16625\n0.06,1,49.03325\n",
    "note": "Units: g\nt acc\n0 0\n0.02 0.1\n0.04 -0.25\n0.06 0.05\n",
    "step": "dt = 0.02 s\nacceleration (g)\n0\n0.1\n-0.25\n0.05\n",
    "remarks": "dt = 0.02 s\nacc [g],remark\n0,start\n0.1,\n-0.25,peak\n0.05\n",
    "numbered": 'dt = 0.02 s\nid;acc [g]\n1;0\n2;0,1\n3;-0,25\n4;"0,05"\n',
    "comma in heading": "dt = 0.02 s\nacceleration, g\n0,0\n0,1\n-0,25\n0,05\n",
    "rate": "Sampling rate: 50 Hz\nacc [g]\n0\n0,1\n-0,25\n0,05\n",
}
REFUSED = {
    "t,a\n0,0\n0.02,1\n": "no unit",
    "t,a [furlongs]\n0,0\n0.02,1\n": "not understood",
    "t,a [0.001 g]\n0,0\n0.02,1\n": "not understood",
    "t,velocity [m/s]\n0,0\n0.02,1\n": "no acceleration",
    "a [g]\n0\n0.1\n0.2\n": "no times",
    "a [g],remark\n0,x\n0.1,y\n0.2,z\n": "no times",
    "dt=0.02\nid,a [g]\n1,0\n2,\n3,0.1\n4,0.2\n": "line 4",
    "t,a [g]\n0,0\n0.04,1\n0.02,1\n": "line 4",
    "dt=0.02\na [g]\n0\n0.1\nx\n0.2\n0.3\n": "line 5",
    PEER.replace("=    4", "=    5"): "promises 5",
    PEER.replace("ACCELERATION", "VELOCITY"): "velocity",
}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="record.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", ALIKE)
def test_a_record_reads_alike_however_it_is_saved(saved, name):
    times, values = zip(*load_ground(saved(ALIKE[name])).accelerations, strict=True)
    assert times == approx([0, 0.02, 0.04, 0.06])
    assert values == approx([G * each for each in VALUES])


@pytest.mark.parametrize(("text", "cause"), REFUSED.items())
def test_a_doubtful_record_is_refused(saved, text, cause):
    with pytest.raises(LinkworkError, match=cause):
        load_ground(saved(text))


def test_the_caller_gives_only_what_the_file_leaves_out(saved):
    assert load_ground(saved("1\n2\n"), "cm/s²", 0.5).accelerations == ((0, 0.01), (0.5, 0.02))
    stated = saved(ALIKE["step"])
    assert load_ground(stated, "m/s²", 1) == load_ground(stated)


def test_a_force_is_read_in_its_unit(saved):
    for text in ("time [ms];force [kN]\n0;1\n500;2\n", "dt = 0.5\nforce [kN]\n1\n2\n"):
        assert load_force(saved(text)) == ((0, 1000), (0.5, 2000))


def test_an_at2_file_opens_as_one_storey_and_is_never_written(saved):
    document = linkwork.load(path := saved(PEER, "quake.AT2"))
    assert linkwork.Model(document).modes()[0].hz == approx(1, rel=1e-5)
    assert (document.moves, document.ground) == ("horizontal", load_ground(path))
    with pytest.raises(LinkworkError, match="only a record"):
        linkwork.save(document, path)
    assert path.read_text() == PEER
