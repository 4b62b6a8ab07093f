function M = toColumns(x, height)
M = reshape(x, height, []);
end
