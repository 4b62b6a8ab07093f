"""Print the seconds that a fresh process needs for pickled calls: first_call.py FILE"""

import pickle
import sys
import time

import pyport

if __name__ == "__main__":
    with open(sys.argv[1], "rb") as file:
        function, calls, seed = pickle.load(file)
    pyport.rand("twister", seed)
    start = time.perf_counter()
    for args in calls:
        function(*args)
    print(time.perf_counter() - start)
