function r = residuals(X, w, y)
r = X * w - y;
end
