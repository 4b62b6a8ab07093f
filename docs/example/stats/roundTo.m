function y = roundTo(x, step)
y = round(x / step) * step;
end
