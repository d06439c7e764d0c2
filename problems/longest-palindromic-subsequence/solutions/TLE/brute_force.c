// Tries every subsequence.
static char kept[1000];

static int choose(const char *rest, int count) {
    if (!*rest) {
        for (int i = 0; i < count / 2; i++)
            if (kept[i] != kept[count - 1 - i]) return 0;
        return count;
    }
    kept[count] = *rest;
    int with = choose(rest + 1, count + 1), without = choose(rest + 1, count);
    return with > without ? with : without;
}

int longestPalindromeSubseq(char *s) { return choose(s, 0); }
