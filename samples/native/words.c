/*
 * Counts the words of a made-up text, slowly: a program to try prowl on.
 *
 *     cc -O2 -g words.c -o words
 *     prowl run --mode sample,alloc -- ./words
 *
 * The time goes to find_word, which searches a list, and the memory to copy_word, whose copies of
 * words that are already known are never freed. Add -finstrument-functions for --mode calls.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VOCABULARY = 4000, WORD_BYTES = 16 };

typedef struct Word {
    char *text;
    long count;
    struct Word *next;
} Word;

static void *allocate(size_t size)
{
    void *block = calloc(1, size);

    if (!block)
        exit(EXIT_FAILURE);
    return block;
}

static void next_word(char text[WORD_BYTES])
{
    static unsigned state = 1;

    state = state * 1103515245 + 12345;
    snprintf(text, WORD_BYTES, "word%u", (state >> 8) % VOCABULARY);
}

static char *copy_word(const char *text)
{
    return strcpy(allocate(strlen(text) + 1), text);
}

static Word *find_word(Word *words, const char *text)
{
    while (words && strcmp(words->text, text) != 0)
        words = words->next;
    return words;
}

static Word *count_word(Word *words, char *text)
{
    Word *word = find_word(words, text);

    if (!word) {
        word = allocate(sizeof *word);
        *word = (Word){ .text = text, .next = words };
        words = word;
    }
    word->count++;
    return words;
}

static const Word *commonest(const Word *words)
{
    const Word *best = words;

    for (; words; words = words->next)
        if (words->count > best->count)
            best = words;
    return best;
}

int main(int argc, char **argv)
{
    long length = argc > 1 ? atol(argv[1]) : 300000;
    Word *words = NULL;
    char text[WORD_BYTES];

    for (long i = 0; i < length; i++) {
        next_word(text);
        words = count_word(words, copy_word(text));
    }
    if (words)
        printf("%s is the commonest word\n", commonest(words)->text);
    return 0;
}
