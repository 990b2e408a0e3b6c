/* Facts that code reads, and not only people. Stored in logs, so never reword one. */
#ifndef PROWL_MODEL_FACTS_H
#define PROWL_MODEL_FACTS_H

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

#endif
