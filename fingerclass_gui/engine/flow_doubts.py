UNDOUBTED=.9
def find_doubts(*a): return []
