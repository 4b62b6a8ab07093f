function j = pickExamples(m, seed)
rand('twister', seed);
j = ceil(m * rand(1, 4));
end
