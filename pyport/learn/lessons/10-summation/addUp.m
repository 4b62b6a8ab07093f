function total = addUp(x)
total = sum(x);
end
