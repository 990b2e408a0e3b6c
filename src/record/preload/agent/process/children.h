/* Has the programs that this one starts load the agent too, whatever environment it gives them. */
#ifndef PROWL_RECORD_PRELOAD_AGENT_PROCESS_CHILDREN_H
#define PROWL_RECORD_PRELOAD_AGENT_PROCESS_CHILDREN_H

/* At the start, once the options are read. Takes out of the environment what a parent added. */
void children_prepare(void);

/* From now on their environments are left alone, which takes no system call. */
void children_give_up(void);

/* For the control thread: warns of those that could not be recorded. */
void children_check(void);

#endif
