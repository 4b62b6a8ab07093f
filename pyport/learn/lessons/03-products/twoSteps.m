function paths = twoSteps(A)
paths = A * A;
end
