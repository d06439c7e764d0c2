#include <iostream>
using namespace std;
int v[1000], n; long c[1000][1000]; bool ok[1000][1000];
/* best lead on l..r */
long go(int l,int r){if(l==r){return v[l];}long &z=c[l][r];if(ok[l][r]){return z;}ok[l][r]=true;
z=v[l]-go(l+1,r);long w=v[r]-go(l,r-1);if(w>z){z=w;}return z;}
int main(){cin>>n;for(int k=0;k<n;k++)cin>>v[k];if(go(0,n-1)<0)cout<<"false\n";else cout<<"true\n";}
