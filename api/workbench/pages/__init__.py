"""Each page of the workbench, with the tasks that fill its parts."""
