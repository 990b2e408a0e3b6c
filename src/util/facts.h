/* Facts that code reads, and not only people. Stored in logs, so never reword one. */
#ifndef PROWL_UTIL_FACTS_H
#define PROWL_UTIL_FACTS_H

/* What was run, and in which modes. */
#define FACT_COMMAND "command"
#define FACT_MODES "modes"

/* pprof's period: what it measures, and its length, such as "10000000 nanoseconds". */
#define FACT_SAMPLED_BY "sampled by"
#define FACT_SAMPLED_EVERY "sampled every"

/* Samples a second, such as "250 Hz". */
#define FACT_RATE "rate"

/* In seconds, such as "1.250 s". */
#define FACT_DURATION "duration"

/* With a metric's name: what the file calls it and its unit, where prowl calls them otherwise. */
#define FACT_NAME_OF "name of %s"
#define FACT_UNIT_OF "unit of %s"

/* Sentences that say what a profile lacks and how to record it, shown where it is missed. */
#define FACT_NO_SAMPLE_STACKS "no sample stacks"
#define FACT_NO_ALLOCATION_STACKS "no allocation stacks"
#define FACT_CUT_STACKS "cut stacks"
#define FACT_UNTRACED_CODE "untraced code"
#define FACT_NO_ALLOCATIONS "no allocations"
#define FACT_NO_SNAPSHOTS "no snapshots"
#define FACT_NO_LIFETIMES "no lifetimes"

/* Caveats that only older logs hold. */
#define FACT_SAMPLED_CALLERS "sampled callers"
#define FACT_PROBE_COST "probe cost"

#endif
