"""Each module here is a group of measurements, named after its file.

Every public function that a module defines is a measurement: it takes a Bench and yields Rows.
The first line of the module's docstring describes the group in "scripts/bench --help".
"""
