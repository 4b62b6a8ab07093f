function Y = toSigns(Y)
Y(Y == 0) = -1;
end
