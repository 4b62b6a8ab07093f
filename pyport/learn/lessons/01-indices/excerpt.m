function part = excerpt(x, first, last)
part = x(first:last);
end
