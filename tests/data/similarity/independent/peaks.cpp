#include <iostream>
long long s[1002];
int main() {
    int n, top = 0;
    std::cin >> n;
    while (n--) {
        std::cin >> s[top++];
        for (; top > 2 && s[top - 2] >= s[top - 1] && s[top - 2] >= s[top - 3]; top -= 2)
            s[top - 3] += s[top - 1] - s[top - 2];
    }
    long long *p = s, *q = s + top - 1, lead = 0;
    for (int who = 1; p <= q; who *= -1)
        lead += who * (*p > *q ? *p++ : *q--);
    std::cout << std::boolalpha << (lead >= 0) << std::endl;
}
