// Draws each tile, and tries each pair. What is left can be split from the lowest tile up.
class Solution {
public:
    vector<int> winningTiles(vector<int>& tiles) {
        Counts counts{};
        for (int tile : tiles) counts[tile]++;
        vector<int> winning;
        for (int tile = 1; tile <= 9; tile++) {
            counts[tile]++;
            if (counts[tile] <= 4 && wins(counts)) winning.push_back(tile);
            counts[tile]--;
        }
        return winning;
    }

private:
    // How many there are of each tile. The places for 10 and 11 let a run start at 9, and fail.
    using Counts = array<int, 12>;

    bool wins(const Counts& counts) {
        for (int pair = 1; pair <= 9; pair++) {
            Counts rest = counts;
            rest[pair] -= 2;
            if (splitsIntoGroups(rest)) return true;
        }
        return false;
    }

    // Three equal runs are also three triplets, so only the copies beyond triplets start runs.
    bool splitsIntoGroups(Counts counts) {
        for (int tile = 1; tile <= 9; tile++) {
            if (counts[tile] < 0) return false;
            int runs = counts[tile] % 3;
            counts[tile + 1] -= runs;
            counts[tile + 2] -= runs;
        }
        return counts[10] == 0 && counts[11] == 0;
    }
};
