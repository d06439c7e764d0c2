class Solution
{
  public boolean predictTheWinner( int[] nums )
  {
    int[][] m = new int[ nums.length ][ nums.length ];
    for( int x = nums.length-1; x >= 0; x-- )
    {
      m[x][x] = nums[x];
      for( int y = x+1; y < nums.length; y++ )
      {
        int p = nums[x]-m[x+1][y]; int q = nums[y]-m[x][y-1];
        m[x][y] = Math.max( p, q );
      }
    }
    return ( m[0][ nums.length-1 ] >= 0 );
  }
}
