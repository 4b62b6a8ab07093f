function v = powerStep(A, steps)
v = ones(size(A, 1), 1);
for k = 1:steps
  w = A * v;  % parts
  v = w / 2;
end
end
