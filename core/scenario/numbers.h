/* The readers of the values that are stored as numbers. */
#pragma once

#include "core/scenario/reading.h"

fl_value_reader fl_value_read_number;
fl_value_reader fl_value_read_bytes;
fl_value_reader fl_value_read_bandwidth;
fl_value_reader fl_value_read_tool_size;
fl_value_reader fl_value_read_switch;
fl_value_reader fl_value_read_cpu;
fl_value_reader fl_value_read_duration;
fl_value_reader fl_value_read_signal;
fl_value_reader fl_value_read_errno;
fl_value_reader fl_value_read_probability;
fl_value_reader fl_value_read_proportion;
fl_value_reader fl_value_read_cgroup;
