import pytest

from linkwork import LinkworkError
from linkwork.formats.road_csv import load_road

CLEAN = (100, 100.25, 101.5, 102), (0, 0.012, -0.0035, 0.001)


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "road.csv"
    path.write_bytes(text.replace("|", "\n").encode(encoding))
    road = load_road(path)
    return road.distances, road.heights


@pytest.mark.parametrize(
    "text",
    [
        "distance,height|100,0|100.25,0.012|101.5,-0.0035|102,0.001|",
        "100,0|100.25,0.012|101.5,-0.0035|102,0.001",
        "Line 4, northbound|Speed,72||x [m],z [mm]||100,0|100.25,12|,|101.5,-3.5|102,1|||",
        "Weg (m);Höhe (mm)|100;0|100,25;12|101,5;−3,5|102;1",
        "sep=;|distance_km;height_cm|0,1;0|0,10025;1,2|0,1015;-0,35|0,102;0,1",
        'distance,height in mm|100,0|"100,25",12|"101,5","-3,5"|102,1',
        "distance\theight|m\tmm|100\t0|100.25\t12|101.5\t-3.5|102\t1",
        "# x [m] z [mm]|  100    0|  100.25   12|# a gap|  101.5 -3.5|  102 1",
        "Elevation / mm,Station / m|0,100|12,100.25|-3.5,101.5|1,102",
        "n,distance,note,height (millimetres)|1,100,,0|2,100.25,joint,12|3,101.5,,-3.5|4,102,,1",
        "x,z|102,1e-3|101.5,-3.5E-3|101.5,-3.5E-3|x,z|100.25,.012|100,+0|Mean,0.002",
        "x, z|100 m, 0 mm|100.25 m, 12 mm|101.5 m, -3.5 mm|102 m, 1 mm",
        "x,z,\r|100,0,\r|100.25,0.012,\r|101.5,-0.0035,\r|102,0.001,\r|",
    ],
)
def test_files_as_people_save_them_give_the_clean_result(tmp_path, text):
    assert read(tmp_path, text) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    assert read(tmp_path, "Straße|x;Höhe [mm]|100;0|100,25;12|101,5;-3,5|102;1", encoding) == CLEAN


def test_feet_inches_and_thousands(tmp_path):
    assert read(tmp_path, "x (feet),z [in]|0,0|10,2") == ((0, 3.048), (0, 0.0508))
    assert read(tmp_path, "x;z|999,5;0|1.000;0|1.000,5;0")[0] == (999.5, 1000, 1000.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no line holds two numbers"),
        ("x,z|0,0", "line 2 is the only sample"),
        ("x,z|0,0|1,|2,0", "line 3: the height is missing"),
        ("x,z|0,|1,0|2,0", "line 2 has only one number"),
        ("x,z|n/a,0|1,0|2,0", "line 2 has only one number"),
        ("x,z|0,0|about 1,0|2,0", "line 3: the distance 'about 1'"),
        ("x,z|0,0|1,n/a|2,0", "line 3: the height 'n/a' is not a number"),
        ("x,z|0,0|1,0|1O,0", "line 4: the distance '1O' is not a number"),
        ("x,z|0,0|NaN,0|2,0", "line 3: the distance 'NaN'"),
        ("x,z|0,0|2,0|1,0|3,0", "line 4: the distance 1 m is out of order"),
        ("x,z|0,0|1,0|1,0.1", "line 4: the distance 1 m has two heights"),
        ("x;z|0;0|1,250;0", "line 3: 1,250 could be 1.250 or 1250"),
        ("x;z|0;0,5|1;0.25", "line 3: '0.25' does not fit the decimal mark"),
        ("x,z|0,0|0,5,0,01", "line 3 has more columns"),
        ("x,z|0,5,0,01|1,5,0,02", "line 1: there are 4 columns"),
        ("x,left z,right z|0,0,0|1,0,0", "line 1: there are 3 columns"),
        ("x [m],z [kg]|0,0|1,0", "line 1: the unit in 'z .kg.' is not understood"),
        ("Heights in mm|x,z|0,0|1,0", "line 1 speaks of 'mm'"),
        ("Units: feet|0,0|1,0", "line 1 speaks of 'feet'"),
        ("distance,height|chains,hands|0,0|1,0", "line 1: the unit in 'distance chains'"),
        ("time,z|0,0|1,0", "line 1: 'time' is a time"),
        ("x,z|0,0|0.25,12|0.5,-3", "line 2: the heights have no unit"),
        ("x,z|0,0|1e999,0", "line 3: 1e999 is above the limit"),
    ],
)
def test_what_is_ambiguous_or_broken_is_refused_by_line(tmp_path, text, message):
    with pytest.raises(LinkworkError, match=f"road.csv: {message}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("header", "distance", "height"),
    [
        ("DistanceKm,HeightMm", 1e3, 1e-3),
        ("distanceKM,heightMM", 1e3, 1e-3),
        ("DISTANCEKM,HEIGHTMM", 1e3, 1e-3),
        ("xkm,zcm", 1e3, 0.01),
        ("Wegkm,HöheMm", 1e3, 1e-3),
        ("km,mm", 1e3, 1e-3),
        ("km_along,mm height", 1e3, 1e-3),
        ("Dist_km_start,z_mm_left", 1e3, 1e-3),
        ("Distance {km},Height (mm) (left)", 1e3, 1e-3),
        ("DistanceInKilometres,HeightInMillimeters", 1e3, 1e-3),
        ("StationFt,ElevIn", 0.3048, 0.0254),
        ("distance_miles,height_inches", 1609.344, 0.0254),
        ("Distance (mi),elevation_in_left", 1609.344, 0.0254),
        ("distance yd,height dm", 0.9144, 0.1),
        ("DistanceM,Height µm", 1, 1e-6),
        ("distance,height|kilometres,millimetres", 1e3, 1e-3),
        ("Line 4 in Leeds; km 12 to 14 at 80 km/h|Distance travelled,Road surface height", 1, 1),
        ("Column1,Profile 2 (left)", 1, 1),
        ("Weg,Höhe", 1, 1),
    ],
)
def test_a_unit_is_read_however_it_is_joined_to_its_heading(tmp_path, header, distance, height):
    distances, heights = read(tmp_path, f"{header}|0,0|10,1")
    assert (distances[1], heights[1]) == pytest.approx((10 * distance, height))


@pytest.mark.parametrize("header", ["distance km height mm", "x in km z in mm", "x z|km mm"])
def test_units_among_spaces(tmp_path, header):
    assert read(tmp_path, f"{header}|0 0|1 2") == ((0, 1000), (0, 0.002))


@pytest.mark.parametrize(
    "heading",
    [
        *("HeightMils", "heightmils", "height_thou", "height in hands", "Höhe Zoll", "z/nm"),
        *("height [0.1 mm]", "height mm x10", "height 1/100 in", "z [mm/m]", "z [m/s]", "z %"),
        *("mileage", "Kilometrage"),
    ],
)
def test_a_unit_that_is_not_understood_is_never_taken_for_metres(tmp_path, heading):
    with pytest.raises(LinkworkError, match=r"line 1: the unit in .* is not understood"):
        read(tmp_path, f"distance,{heading}|0,0|10,0.1")
