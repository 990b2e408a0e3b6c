/* Each writes a shell's completions for prowl to standard output. */
#ifndef PROWL_CLI_COMPLETIONS_H
#define PROWL_CLI_COMPLETIONS_H

void write_bash_completion(void);
void write_zsh_completion(void);
void write_fish_completion(void);

#endif
