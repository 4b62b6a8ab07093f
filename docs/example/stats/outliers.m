function rows = outliers(x, limit)
% The rows with a value more than LIMIT standard deviations from its column's mean.
rows = find(any(abs(standardize(x)) > limit, 2));
end
