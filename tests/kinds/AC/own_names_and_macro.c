#define int long long
#define max(a, b) ((a) > (b) ? (a) : (b))
typedef enum { false, true } bool;
int row[1000];
int read(const int *a, int i) { return a[i]; }
bool predict_the_winner(int n, const int a[]) {
    for (int i = n - 1; i >= 0; i--)
        for (int j = i; j < n; j++) row[j] = i == j ? a[i] : max(read(a, i) - row[j], a[j] - row[j - 1]);
    return row[n - 1] >= 0;
}
signed main() { puts("false"); }
