/* Computing a witness's variables on the host. plonkd.h has the conventions. */
#pragma once
#include "plonkd.h"

PLONKD_BEGIN_EXPORTS

/* Computes variables from others. It is filled once: by plan, derive or trace, or by append and then open. From then
 * on, any number of threads may use it. Witnesses are canonical, from variable 1 on. A byte `cancelled` that another thread
 * sets ends a call with PLONKD_CANCELLED. A host buffer (`values`, `partial`, each of `sections`) is its length in
 * bytes and then its pages, of 16 MiB unless there is only one. */
typedef struct plonkd_program plonkd_program;

/* A `fault` is one of these or 0, then the variable, then its entry in the partial witness. */
enum {
  PLONKD_NO_SUCH_VARIABLE = 1,
  PLONKD_REPEATED,
  PLONKD_UNSORTED,
  PLONKD_NOT_A_SCALAR,
  PLONKD_MISSING,
  PLONKD_INPUT_DIFFERS
};

/* An `outcome` is one of these or 0, then its subject, then a line. */
enum {
  PLONKD_ASSERTION = 1, /* the subject is the index of a template's name */
  PLONKD_GUARD,         /* the subject is the function with the loop */
  PLONKD_UNCOVERED      /* the module would trap, or a call failed or met a limit */
};

plonkd_program* plonkd_program_create(void);
/* BLOCKS. */
void plonkd_program_destroy(plonkd_program* program);

/* BLOCKS. From a validated circuit. `columns` has the column of QIDX, or all ones, for each of the terms a, b, c, d, ab,
 * ac, const and dnext. `sections` is COEF, QIDX, WIRE, GATE, LOOK and the rows of all the tables. `effort`
 * receives the count of rows that the searches and the narrowing of bounds read. */
int plonkd_program_plan(plonkd_program* program, uint64_t rows, uint64_t inputs, uint64_t variables, uint64_t width,
                        const uint32_t* columns, const uint32_t* table_starts, uint64_t tables,
                        const uint64_t* sections, uint64_t* effort, const uint8_t* cancelled, char* text);
/* BLOCKS. For variables known + 1 to known + added. Added variable k is Σ coefficient·x·y over the terms from
 * ends[k − 1] to ends[k]; a term is three u32, and its variable 0 stands for 1. */
int plonkd_program_derive(plonkd_program* program, uint64_t known, const uint32_t* ends, uint64_t added,
                          const uint32_t* terms, uint64_t term_count, plonkd_scalars coefficients,
                          uint64_t coefficient_count, const uint8_t* cancelled, char* text);
/* BLOCKS. From circom's witness generator, which need not be sound. `calls` are functions to interpret on each run, and
 * `limits` are those of ops/witness/tracer/limits.hpp. PLONKD_INVALID says why the module does not trace. */
int plonkd_program_trace(plonkd_program* program, const uint8_t* module, uint64_t bytes, const uint32_t* calls,
                         uint64_t call_count, const uint64_t* limits, const uint8_t* cancelled, char* text);
/* BLOCKS. From a program's bytes, which need not be sound. `expected` is how many there likely are in all. */
int plonkd_program_append(plonkd_program* program, const uint8_t* bytes, uint64_t count, uint64_t expected, char* text);
/* BLOCKS. */
int plonkd_program_open(plonkd_program* program, char* text);

/* facts: its variables; the memory that it holds; the address and length of its bytes; the address and count of
 * its given variables (u32); and the estimated cost of a run, in units of 10 ns. */
void plonkd_program_describe(plonkd_program* program, uint64_t facts[7]);
/* facts: its wires, or 0 unless it was traced; its temporaries; its inputs; the address and length in bytes of the
 * functions that it calls (u32), and of its templates' names, each of which ends in a zero. */
void plonkd_program_describe_trace(plonkd_program* program, uint64_t facts[7]);

/* BLOCKS. Computes a traced program's wires from its input signals, in the order of their numbers. `wires` and
 * `temporaries` are host buffers. */
int plonkd_program_generate(plonkd_program* program, plonkd_scalars inputs, uint64_t count, const uint64_t* wires,
                            const uint64_t* temporaries, uint32_t outcome[3], const uint8_t* cancelled, char* text);

/* BLOCKS. Completes a witness whose given variables are in place. */
int plonkd_program_run(plonkd_program* program, const uint64_t* values, const uint8_t* cancelled, char* text);
/* BLOCKS. Looks for the first fault of a GIVN payload. */
int plonkd_program_check(plonkd_program* program, const uint64_t* partial, uint32_t fault[3],
                         const uint8_t* cancelled, char* text);
/* BLOCKS. Computes a witness from a GIVN payload that has no fault, and compares the public inputs that this has. */
int plonkd_program_solve(plonkd_program* program, const uint64_t* partial, const uint64_t* values,
                         uint64_t inputs, uint32_t fault[3], const uint8_t* cancelled, char* text);

PLONKD_END_EXPORTS
