function [low, high] = extremes(x)
low = min(x);
high = max(x);
end
