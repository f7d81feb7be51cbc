"""What compiled code runs on: the table's layout, moves, faults and the step form's primitives."""
