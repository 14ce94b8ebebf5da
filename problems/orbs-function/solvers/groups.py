class Solution:
    """Each orb joins its row and its column. One orb is left of each group."""

    def fewestOrbs(self, board: list[str]) -> int:
        # Rows come first, and then columns.
        self.parent = list(range(len(board) + len(board[0])))
        occupied_rows = set()
        for row, cells in enumerate(board):
            for column, cell in enumerate(cells):
                if cell == "O":
                    self.parent[self.find(row)] = self.find(len(board) + column)
                    occupied_rows.add(row)
        return len({self.find(row) for row in occupied_rows})

    def find(self, line: int) -> int:
        while self.parent[line] != line:
            self.parent[line] = self.parent[self.parent[line]]
            line = self.parent[line]
        return line
