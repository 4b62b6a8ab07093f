function n = nearest(x)
n = round(x);
end
