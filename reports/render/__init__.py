"""Drawing a `Document`. A renderer decides how things look, and never what is said. Users' text stays text."""
