n = int(input())
row = [int(t) for t in input().split()]
m = len(row)
acc = [0]
for v in row:
    acc.append(acc[-1] + v)
top = row[:]
w = 2
while w <= m:
    k = 0
    while k < m - w + 1:
        here = acc[k + w] - acc[k]
        top[k] = here - min(top[k], top[k + 1])
        k += 1
    w += 1
one = top[0]
two = acc[m] - one
print(str(one >= two).lower())
