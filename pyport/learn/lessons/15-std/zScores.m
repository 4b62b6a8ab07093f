function z = zScores(X)
z = (X - mean(X)) ./ std(X);
end
