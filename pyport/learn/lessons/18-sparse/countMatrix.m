function counts = countMatrix(M)
% Each row of M, as dlmread gives it, is a document, a token and a count.
counts = full(sparse(M(:, 1), M(:, 2), M(:, 3)));
end
