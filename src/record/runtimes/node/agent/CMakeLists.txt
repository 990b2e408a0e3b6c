# What Node loads as it starts.
prowl_agent(prowl-node dump.c)
