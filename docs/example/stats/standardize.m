function z = standardize(x)
% Centre each column and scale it to unit standard deviation.
mu = mean(x, 1);
sigma = std(x, 0, 1);
z = (x - mu) ./ sigma;
end
