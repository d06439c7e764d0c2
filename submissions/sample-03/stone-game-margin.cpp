#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<long long> piles(n);
    for (auto& pile : piles) std::cin >> pile;
    auto ahead = piles;
    for (int i = n - 2; i >= 0; i--)
        for (int j = i + 1; j < n; j++) ahead[j] = std::max(piles[i] - ahead[j], piles[j] - ahead[j - 1]);
    std::cout << ahead.back() << "\n";
}
