function head = firstFew(x, n)
head = x(1:n);
end
