# For scripts/check-graphs.
tactus_add_program(draw_chart SOURCES draw_chart.cpp)
