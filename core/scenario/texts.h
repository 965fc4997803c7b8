/* The readers of the values that are stored as texts, or lists or objects of texts. */
#pragma once

#include "core/scenario/reading.h"

fl_value_reader fl_value_read_string;
fl_value_reader fl_value_read_name;
fl_value_reader fl_value_read_choice;
fl_value_reader fl_value_read_path;
fl_value_reader fl_value_read_image;
fl_value_reader fl_value_read_mount_point;
fl_value_reader fl_value_read_strings;
fl_value_reader fl_value_read_paths;
fl_value_reader fl_value_read_jvm_args;
fl_value_reader fl_value_read_cpuset;
fl_value_reader fl_value_read_user;
fl_value_reader fl_value_read_env;
fl_value_reader fl_value_read_headers;
fl_value_reader fl_value_read_cures;
fl_value_reader fl_value_read_port;
fl_value_reader fl_value_read_url;
fl_value_reader fl_value_read_pointer;
fl_value_reader fl_value_read_jdk;
fl_value_reader fl_value_read_jdk_range;
fl_value_reader fl_value_read_statuses;
