def test_an_unrecorded_reason_is_lost_when_its_status_stops_counting(library):
    library.write("library/api.py", 'from flask import abort\ndef f():\n    abort(400, {"code": "late"})\n')
    library.commit()
    library.edit("library/api.py", '400, {"code": "late"}', '500, "it is late"')
    assert library.rules("--base", "main") == {"lost-reason"}
