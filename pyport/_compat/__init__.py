"""What Octave gives the .m files for free: random numbers, ordered sums, shapes, file readers."""
