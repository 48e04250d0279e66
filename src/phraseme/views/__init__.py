"""Showing results to people: in a terminal, a page or a spreadsheet. Users' text stays text."""
