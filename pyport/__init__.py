"""Four MATLAB spam filters, ported so that they give Octave's bits."""
