class Solution:
    """Fills a table of ranges, from the short ones to the long ones."""

    def fewestCoins(self, n: int) -> int:
        coins = [[0] * (n + 2) for _ in range(n + 2)]
        for low in range(n - 1, 0, -1):
            for high in range(low + 1, n + 1):
                coins[low][high] = min(
                    guess + max(coins[low][guess - 1], coins[guess + 1][high])
                    for guess in range(low, high + 1)
                )
        return coins[1][n]


class Solution2:
    """The same, but a first guess in the lower half of a range is never better."""

    def fewestCoins(self, n: int) -> int:
        coins = [[0] * (n + 2) for _ in range(n + 2)]
        for low in range(n - 1, 0, -1):
            for high in range(low + 1, n + 1):
                coins[low][high] = min(
                    guess + max(coins[low][guess - 1], coins[guess + 1][high])
                    for guess in range((low + high) // 2, high)
                )
        return coins[1][n]
