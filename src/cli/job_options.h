// cli/job_options.h: the options of every command that loads or traces an input.
#pragma once

#include "cli/command.h"
#include "render/job.h"
#include "render/trace.h"

#define FRAMES_A_SECOND 24

extern const Option input_options[];   // how to read the input
extern const Option trace_options[];   // how long and how to trace it
extern const Option general_options[]; // --allow, --threads and --quiet

// These read whichever of the tables a command has. The input is the first operand.
JobOptions job_options_from(const Arguments *arguments, Arena *arena);

// If the path is "-", reads the scene from standard input. On failure, reports and returns false.
MUST_USE bool job_options_read_piped(JobOptions *options, Arena *arena, Diag *diag);
TraceOptions trace_options_from(const Arguments *arguments);

// Freezes the job at time 0 and traces it, with a progress bar. Ctrl-C ends it early, with the picture so far;
// if there is none yet, this gives false, and the trace says that it was stopped.
MUST_USE bool trace_with_progress(Job *job, const TraceOptions *options, Arena *arena, Trace *trace);

ExitStatus exit_status(bool succeeded, bool was_stopped);
